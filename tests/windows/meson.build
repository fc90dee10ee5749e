# The test programs that need no X11, built for Windows and run under Wine; with-wine must be around "meson test".
# Left out are those that need json-glib or the calls of POSIX. Cases that need a shell skip.
support_sources = files(
  '../compare/gb-compare-story.c',
  '../etl/gb-kernel-events.c', '../etl/gb-lz77-huffman-encode.c', '../etl/gb-lznt1-encode.c', '../etl/gb-provider-events.c',
  '../events/gb-binary-writer.c', '../events/gb-event-fixture.c', '../events/gb-event-samples.c',
  '../findings/gb-case.c',
  '../formats/gb-ctf-writer.c', '../formats/gb-evtx-writer.c', '../formats/gb-packet-writer.c', '../formats/gb-perfetto-writer.c',
  '../formats/gb-pml-story.c', '../formats/gb-pml-writer.c',
  '../perf/gb-perf-fixture.c',
  '../resources/gb-boot-story.c', '../resources/gb-resource-story.c',
  '../support/gb-fixture.c',
  '../symbols/gb-archive-writer.c', '../symbols/gb-pdb-writer.c', '../symbols/gb-symbol-fixture.c',
  '../symbols/gb-symbol-story.c', '../symbols/gb-test-server.c',
  'gb-no-shell.c',
)
# Their speed does not matter, and that of the compiler does.
quick = ['optimization=0']
support = static_library('gb-test-support', support_sources, dependencies: cli_dep, override_options: quick,
  c_pch: '../../resources/pch/test-pch.h')
support_dep = declare_dependency(
  link_with: support,
  sources: [program_resources, custom_target(output: 'gb-support-built.h', command: ['touch', '@OUTPUT@'], depends: support)],
  compile_args: [
    '-I' + meson.current_build_dir() / 'libgb-test-support.a.p',
    '-idirafter' + meson.project_source_root() / 'resources' / 'pch',
    '-includetest-pch.h', '-Wno-invalid-pch',
    '-DEXAMPLE_FOLDER="@0@"'.format(meson.project_source_root() / 'docs' / 'examples'),
  ],
  dependencies: cli_dep,
)

wine = find_program('run-exe')
test_env = environment({
  'GOLDBAR_CLI': 'Z:' + goldbar_cli.full_path(),
  'GOLDBAR_LIBEXEC': 'Z:' + meson.project_build_root() / 'libexec',
  'GOLDBAR_SHARED': 'Z:' + meson.project_source_root() / '..' / 'shared',
  'WINEPATH': 'Z:' + gio.get_variable('prefix') / 'bin',
  'MALLOC_PERTURB_': '0',
})
wine_test = {'protocol': 'tap', 'env': test_env, 'depends': goldbar_cli, 'timeout': 240}

# It changes System32 and C:\Symbols for a moment, which the others would notice.
test('windows', wine, args: executable('test-windows', 'test-windows.c', dependencies: support_dep, override_options: quick),
  is_parallel: false, suite: 'core', kwargs: wine_test)

stand_in_wpr = executable('stand-in-wpr', '../record/stand-in-wpr.c', program_resources, dependencies: demo_dep,
  override_options: quick)
test('record', find_program('test-record'), args: [goldbar_cli, stand_in_wpr], suite: 'core', kwargs: wine_test)

test('https', find_program('test-https'), args: goldbar_cli, suite: 'rest', kwargs: wine_test)

# The suite "core" has those that meet the system most: files, threads, the network and the C library.
foreach suite, paths : {
  'core': [
    'events/test-event-binaries', 'import/test-etl', 'import/test-salvage', 'model/test-data-writer', 'model/test-engine',
    'model/test-job', 'model/test-query', 'model/test-saved-work', 'model/test-sql', 'model/test-store',
    'symbols/test-archive', 'symbols/test-pdb',
  ],
  'rest': [
    'app/test-demo', 'compare/test-compare', 'compare/test-compare-properties', 'events/test-event-baselines',
    'events/test-event-files', 'events/test-event-mutations', 'events/test-event-records', 'events/test-event-schemas',
    'exchange/test-dialects', 'exchange/test-regions', 'exchange/test-rules', 'findings/test-cpu-rules',
    'findings/test-findings', 'findings/test-resource-rules', 'findings/test-wait-causes', 'findings/test-wait-rules',
    'formats/test-packets', 'formats/test-procmon', 'formats/test-procmon-damage', 'formats/test-procmon-dumps',
    'formats/test-logs', 'formats/test-together',
    'formats/test-procmon-real-files', 'graphics/test-graphics', 'graphics/test-power', 'import/test-gaps',
    'import/test-lifetimes', 'import/test-stacks', 'import/test-switches', 'model/test-chain', 'model/test-event-tables',
    'model/test-forest', 'model/test-pivot-sql', 'model/test-spikes', 'model/test-sql-groups', 'model/test-sql-result',
    'model/test-view', 'model/test-view-reuse', 'model/test-workspace', 'perf/test-perf-switches', 'perf/test-perf-text',
    'resources/test-boot-and-network', 'resources/test-cpu-and-commit', 'resources/test-definitions',
    'resources/test-event-owners', 'resources/test-kernel-process', 'resources/test-leaks',
    'resources/test-lifetime-facts', 'resources/test-resource-real-files', 'resources/test-resource-tables',
    'resources/test-ui-delays', 'resources/test-wait-objects', 'stacks/test-flame', 'stacks/test-functions',
    'stacks/test-tracks', 'stacks/test-walk', 'symbols/test-breakpad', 'symbols/test-editions', 'symbols/test-filters',
    'symbols/test-methods', 'symbols/test-stack-tags', 'symbols/test-symbol-server', 'symbols/test-undecorate',
  ] + ('evtx' in readers ? ['formats/test-evtx'] : []),
}
  foreach path : paths
    name = path.split('/test-')[1]
    program = executable('test-' + name, '..' / path + '.c', dependencies: support_dep, override_options: quick,
      build_by_default: false)
    test(name, wine, args: program, suite: suite, kwargs: wine_test)
  endforeach
endforeach
