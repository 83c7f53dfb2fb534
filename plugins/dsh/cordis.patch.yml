- insert:
    - id: notebench
      name: dsh-notebench
