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
  'etl/gb-lz77-huffman.c',
  'etl/gb-lz77.c',
  'etl/gb-lznt1.c',
  'etl/gb-record.c',
  'etl/gb-stack-digest.c',
  'gb-event-loader.c',
  'gb-event-stream.c',
  'gb-file-kind.c',
  'gb-file-window.c',
  'gb-import.c',
  'gb-inputs.c',
  'gb-recording-parts.c',
  'gb-scheduler.c',
  'gb-spool.c',
  'gb-stack-writer.c',
  'gb-tally.c',
  'minidump/gb-minidump.c',
  'packets/gb-packet-appearances.c',
  'packets/gb-packet-events.c',
  'packets/gb-packet-headers.c',
  'packets/gb-pcapng.c',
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
  'procmon/gb-pml-codes.c',
  'procmon/gb-pml-detail.c',
  'procmon/gb-pml-dumps.c',
  'procmon/gb-pml-file-info.c',
  'procmon/gb-pml-files.c',
  'procmon/gb-pml-images.c',
  'procmon/gb-pml-log.c',
  'procmon/gb-pml-meaning.c',
  'procmon/gb-pml-operations.c',
  'procmon/gb-pml-reader.c',
  'procmon/gb-pml-registry.c',
  'procmon/gb-pml-rows.c',
  'procmon/gb-pml-stacks.c',
  'procmon/gb-pml-tables.c',
  'procmon/gb-pml-tasks.c',
  'procmon/gb-procmon.c',
)

import_needs = [model_dep, events_needs, symbols_needs]

gsf = dependency('libgsf-1', required: get_option('gsf'), include_type: 'system')
gsf_needs = gsf.found() ? [gsf, dependency('zlib', include_type: 'system')] : []
if gsf.found()
  import_sources += files('archive/gb-compound-file.c', 'archive/gb-diagsession-stream.c')
endif
# Compiled in every build, so that the checks see it.
without_gsf = static_library('gb-without-gsf', 'archive/gb-compound-file-absent.c', dependencies: model_dep)

import_dep = declare_dependency(
  link_with: static_library('gb-import', import_sources, events_sources, kernel_sources, symbols_sources,
    dependencies: [import_needs, gsf_needs], link_with: gsf.found() ? [] : without_gsf),
  dependencies: import_needs,
)
