report_sources = files(
  'gb-command-report.c',
  'gb-digest-charts.c',
  'gb-digest-data.c',
  'gb-digest-html.c',
  'gb-digest-text.c',
  'gb-digest.c',
  'gb-trace-list.c',
)
