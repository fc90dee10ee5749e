subdir('kernel')
subdir('events')
subdir('symbols')

import_sources = files(
  'archive/gb-archive.c',
  'archive/gb-gzip.c',
  'archive/gb-seven-zip.c',
  'archive/gb-unpack.c',
  'etl/gb-cursor.c',
  'etl/gb-etl-buffer.c',
  'etl/gb-etl-feed.c',
  'etl/gb-etl-file.c',
  'etl/gb-etl-header.c',
  'etl/gb-etl-index.c',
  'etl/gb-etl-losses.c',
  'etl/gb-etl-reader.c',
  'etl/gb-etl-recording.c',
  'etl/gb-etl-spot.c',
  'etl/gb-lz77.c',
  'etl/gb-lznt1.c',
  'etl/gb-record.c',
  'etl/gb-stack-digest.c',
  'gb-event-loader.c',
  'gb-event-stream.c',
  'gb-file-kind.c',
  'gb-import.c',
  'gb-inputs.c',
  'gb-scheduler.c',
  'gb-spool.c',
  'gb-tally.c',
  'perf/gb-perf-event.c',
  'perf/gb-perf-header.c',
  'perf/gb-perf-lines.c',
  'perf/gb-perf-pattern.c',
  'perf/gb-perf-queue.c',
  'perf/gb-perf-recording.c',
  'perf/gb-perf-samples.c',
  'perf/gb-perf-script.c',
  'perf/gb-perf-stacks.c',
  'perf/gb-perf-switches.c',
  'perf/gb-perf-tasks.c',
  'perf/gb-perf.c',
)

import_needs = [model_dep, events_needs, symbols_needs]

import_dep = declare_dependency(
  link_with: static_library('gb-import', import_sources, events_sources, kernel_sources, symbols_sources, dependencies: import_needs),
  dependencies: import_needs,
)
