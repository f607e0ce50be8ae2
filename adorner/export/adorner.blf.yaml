# A BlackLab input format for the files that `adorner export --to simple` writes.
displayName: adorner simple XML
description: Early printed English with standard spellings, lemmas and part-of-speech tags

documentPath: /work

annotatedFields:
  contents:
    containerPath: text
    wordPath: .//w
    # Punctuation is shown in concordances but takes up no position in a query.
    punctPath: .//text()[not(ancestor::w)]
    annotations:
      - name: word
        valuePath: .
        sensitivity: sensitive_insensitive
      - name: reg
        displayName: Standard spelling
        valuePath: "@reg"
        sensitivity: sensitive_insensitive
      - name: lemma
        valuePath: "@lem"
        sensitivity: sensitive_insensitive
      - name: pos
        displayName: Part of speech
        valuePath: "@pos"
        sensitivity: insensitive
      - name: id
        valuePath: "@id"
        sensitivity: insensitive
    inlineTags:
      - path: .//s
        displayAs: sentence

metadata:
  containerPath: .
  fields:
    - name: work
      valuePath: "@id"
    - name: title
      valuePath: "@title"
    - name: author
      valuePath: "@author"
    - name: date
      valuePath: "@date"
    - name: year
      valuePath: "@year"
