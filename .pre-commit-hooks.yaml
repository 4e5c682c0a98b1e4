- id: porter
  name: porter (warn of CUDA-only code)
  description: Shows code that will not run on AMD GPUs, and lets the commit through.
  entry: porter check --exit-zero
  language: python
  types: [text]
  exclude: &prose (?i)\.(md|rst|tex|bib|html?|json|ya?ml|csv|tsv|svg|log)$
  require_serial: true
  verbose: true

- id: porter-strict
  name: porter (stop CUDA-only code)
  description: Stops a commit that adds code which will not run on AMD GPUs.
  entry: porter check
  language: python
  types: [text]
  exclude: *prose
  require_serial: true
