/** Cells that many cases have. */
export const PANDAS = "import pandas as pd, numpy as np";
export const FRAME = "df = pd.DataFrame({'a': [1, 2, 3], 'b': [4.0, 5.0, 7.0]})";
