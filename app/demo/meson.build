demo_sources = files(
  'gb-demo-log.c',
  'gb-demo-resources.c',
  'gb-demo-scheduler.c',
  'gb-demo-story.c',
  'gb-demo-symbols.c',
  'gb-demo.c',
  'gb-etl-events.c',
  'gb-etl-providers.c',
  'gb-etl-resource-providers.c',
  'gb-etl-resources.c',
  'gb-etl-writer.c',
  'gb-lz77-encode.c',
)
