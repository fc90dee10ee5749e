analysis_sources = files(
  'gb-activities.c',
  'gb-chain-summary.c',
  'gb-chain.c',
  'gb-history.c',
  'gb-holders.c',
  'gb-system.c',
  'gb-table-activities.c',
  'gb-table-chain.c',
  'gb-wait-objects.c',
)
