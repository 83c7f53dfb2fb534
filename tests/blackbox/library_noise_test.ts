import assert from "node:assert/strict";
import { agentTest, idsIn } from "../support/product.ts";

agentTest(
  "a run's reply folds libraries' frames and warnings, and the notebook keeps them",
  async ({ agent, path }) => {
    const merge = await agent.run(path, "import pandas as pd\ndf = pd.DataFrame({'a': [1]})", "df.merge(df, on='b')");
    assert.match(
      merge,
      /\n----> 1 df\.merge.*\n\[… \d library frames, from DataFrame\.merge …\]\nFile pandas[/\\]core[/\\]generic\.py:\d+, in \S+\n/,
    );
    assert.match(merge, /raise KeyError\(key\)[^]*\nKeyError: 'b'\nValues:/);
    const whole = await agent.call("read_notebook", { path, cellIds: [idsIn(merge)[1]] });
    assert.match(whole, /site-packages.pandas.core.reshape.merge\.py/);
    assert.doesNotMatch(whole, /library frame/);

    const compiled = await agent.run(path, "pd.to_datetime(pd.Series(['0000-00-00', '2024-01-01']))");
    assert.match(
      compiled,
      /direct cause[^]*library frames, from to_datetime …\]\nFile pandas[/\\]_libs[/\\].*\.pyx:\d+, in \S+\n\n/,
    );
    assert.doesNotMatch(compiled, /Could not get source/);
    assert.match(
      compiled,
      /UserWarning: Could not infer format.*\n {2}pd\.to_datetime/,
      "The cell's own warning is whole",
    );

    await agent.run(path, "%%writefile mine.py\ndef check(v):\n    raise ValueError(v)");
    const callback = await agent.run(path, "import mine\ndef f(v):\n    return mine.check(v)\ndf.a.apply(f)");
    assert.match(
      callback,
      /from Series\.apply …\]\nCell In\[\d+\], line 3, in f\(v\)\n[^]*\nFile .*mine\.py:2, in check\(v\)\n/,
    );

    const plot = await agent.run(path, "import matplotlib.pyplot as plt\nplt.title('\\U0010fffd');");
    assert.equal(plot.match(/UserWarning: Glyph/g).length, 1, plot);
    assert.match(plot, /\[stderr\]\n\S+\.py:\d+: UserWarning: Glyph.*\n\[end of stderr\]/);
    assert.doesNotMatch(plot, /site-packages/);

    const printed = await agent.run(path, "print('/x/site-packages/a.py:1: UserWarning: w\\n  code\\n' * 2)");
    assert.equal(printed.match(/site-packages.*\n {2}code/g).length, 2, "What a cell prints is data");
  },
);
