compare_sources = files(
  'gb-compare-columns.c',
  'gb-compare-flame.c',
  'gb-compare-names.c',
  'gb-compare-pair.c',
  'gb-compare-setup.c',
  'gb-compare-symbols.c',
  'gb-compare-text.c',
  'gb-compare-view.c',
  'gb-comparer.c',
  'gb-comparison.c',
)
