symbols_sources = files(
  'gb-breakpad.c',
  'gb-line-reader.c',
  'gb-symbol-finder.c',
  'gb-symbol-folder.c',
  'gb-symbol-query.c',
  'gb-symbol-search.c',
)
symbols_needs = []
