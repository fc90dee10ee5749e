# A second reader of JSON, which shares no code with the programs. Without it, the tests drop out of the build.
json_glib = dependency('json-glib-1.0', include_type: 'system', required: false, disabler: true)

etl_sources = files('etl/gb-kernel-events.c', 'etl/gb-lz77-huffman-encode.c', 'etl/gb-lznt1-encode.c', 'etl/gb-provider-events.c')
etl_dep = declare_dependency(link_with: static_library('gb-test-etl', etl_sources, dependencies: cli_dep), dependencies: cli_dep)

# Meson would precompile a header anew for each program. So they borrow those of two libraries, of which GCC takes the
# one that fits, or else reads the header.
test_pch = '../resources/pch/test-pch.h'
support = static_library('gb-test-support', 'support/gb-fixture.c', 'support/gb-mcp-client.c', 'support/gb-program.c',
  dependencies: [etl_dep, json_glib], c_pch: test_pch, pic: false)
pch_dep = declare_dependency()
if cc.get_id() == 'gcc' and get_option('b_pch')
  pch_dep = declare_dependency(compile_args: [
    '-I' + meson.current_build_dir() / 'libgb-test-support.a.p',
    '-I' + meson.current_build_dir() / 'libgb-test-driver.a.p',
    '-idirafter' + meson.project_source_root() / 'resources' / 'pch',
    '-includetest-pch.h', '-Wno-invalid-pch',
  ])
endif
# A generated header makes the compiler wait for the library.
support_dep = declare_dependency(
  link_with: support,
  sources: custom_target(output: 'gb-support-built.h', command: ['touch', '@OUTPUT@'], depends: support),
  dependencies: [etl_dep, json_glib, pch_dep],
)

x11 = get_option('gui') ? dependency('x11') : disabler()
driver = static_library('gb-test-driver', 'support/gb-driver.c',
  dependencies: [json_glib, window_dep, x11], c_args: '-DGB_TEST_HAS_WINDOW', c_pch: test_pch, pic: false)
driver_dep = declare_dependency(
  link_with: driver,
  link_whole: static_library('gb-load-time-memory', 'support/gb-load-time-memory.c', dependencies: support_dep),
  sources: custom_target(output: 'gb-driver-built.h', command: ['touch', '@OUTPUT@'], depends: driver),
  compile_args: '-DGB_TEST_HAS_WINDOW',
  dependencies: [support_dep, window_dep],
)

test_env = environment({
  'GOLDBAR': get_option('gui') ? goldbar.full_path() : '',
  'GOLDBAR_CLI': goldbar_cli.full_path(),
  'GOLDBAR_LIBEXEC': meson.project_build_root() / 'libexec',
  'GOLDBAR_SHARED': meson.project_source_root() / '..' / 'shared',
  'LC_ALL': 'C.UTF-8',
  'G_SLICE': 'always-malloc',
  # Meson would have every block filled, which doubles the time. The sanitizers find what that does.
  'MALLOC_PERTURB_': '0',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'support' / 'lsan.supp',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  # Xvfb has no GPU, session bus or desktop.
  'GDK_BACKEND': 'x11',
  'GSK_RENDERER': 'cairo',
  'GTK_A11Y': 'test',
  'GTK_IM_MODULE': 'simple',
  'GIO_USE_VFS': 'local',
  'GSETTINGS_BACKEND': 'memory',
  'DBUS_SESSION_BUS_ADDRESS': 'disabled:',
})
# Mesa leaks when GTK probes it, from a module that is unloaded and so cannot be suppressed by name.
if gtk.version().version_compare('>= 4.16')
  test_env.set('GDK_DISABLE', 'gl,vulkan')
else
  test_env.set('GDK_DEBUG', 'gl-disable')
endif

with_display = find_program('support/with-display')
window_test = {'protocol': 'tap', 'env': test_env, 'priority': 1, 'timeout': 480}

foreach path : [
  'import/test-etl',
  'import/test-gaps',
  'import/test-inputs',
  'import/test-lifetimes',
  'import/test-mishaps',
  'import/test-salvage',
  'import/test-stacks',
  'import/test-switches',
  'model/test-chain',
  'model/test-data-writer',
  'model/test-engine',
  'model/test-event-tables',
  'model/test-forest',
  'model/test-health',
  'model/test-job',
  'model/test-long-schedule',
  'model/test-view-reuse',
  'model/test-pivot-sql',
  'model/test-profile',
  'model/test-query',
  'model/test-saved-work',
  'model/test-spikes',
  'model/test-sql',
  'model/test-sql-groups',
  'model/test-sql-result',
  'model/test-store',
  'model/test-view',
  'model/test-workspace',
  'app/test-answers',
  'app/test-cli',
  'app/test-cli-sql',
  'app/test-demo',
  'app/test-real-files',
  'mcp/test-mcp',
]
  name = path.split('/test-')[1]
  test(name, executable('test-' + name, path + '.c', dependencies: [support_dep, dependency('gmodule-2.0', include_type: 'system')]),
    protocol: 'tap', env: test_env, depends: programs, timeout: 120)
endforeach

foreach name : ['window', 'window-columns', 'window-presets', 'window-room', 'window-sql', 'window-waits', 'window-workspace']
  program = executable('test-' + name, 'app/test-' + name + '.c', dependencies: driver_dep)
  test(name, with_display, args: program, kwargs: window_test)
endforeach

program = executable('test-window-pointing', 'app/test-window-pointing.c', dependencies: driver_dep)
test('window-pointing', with_display, args: program, kwargs: window_test)

subdir('packaging')
subdir('events')
subdir('stacks')
subdir('symbols')
subdir('perf')
subdir('formats')
subdir('resources')
subdir('fuzz')
subdir('exchange')
subdir('compare')
subdir('findings')
subdir('many')
subdir('graphics')
subdir('sharing')
subdir('record')
subdir('accessibility')
subdir('translation')
subdir('bench')
