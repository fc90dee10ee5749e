events_sources = files(
  'gb-built-in.c',
  'gb-event-info.c',
  'gb-event-kind.c',
  'gb-event-record.c',
  'gb-kernel-classes.c',
  'gb-manifest-chunks.c',
  'gb-manifest.c',
  'gb-message.c',
  'gb-payload.c',
  'gb-schema-files.c',
  'gb-schema-set.c',
  'gb-schemas.c',
  'gb-tmf.c',
  'gb-tracelogging.c',
  'gb-value-map.c',
  'gb-value-text.c',
  'gb-wire-field.c',
)

events_sources += gnome.compile_resources('gb-schema-resources', 'built-in/schemas.gresource.xml',
  source_dir: 'built-in',
  c_name: 'gb_schema',
)

events_needs = []
