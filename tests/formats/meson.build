formats_support_dep = declare_dependency(
  link_with: static_library('gb-formats-support', 'gb-packet-writer.c', 'gb-pml-story.c', 'gb-pml-writer.c', dependencies: perf_support_dep),
  dependencies: perf_support_dep,
)

foreach name : ['packets', 'procmon', 'procmon-damage', 'procmon-dumps', 'procmon-real-files']
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: [formats_support_dep, symbol_support_dep]),
    protocol: 'tap', env: test_env, depends: goldbar_cli, timeout: 240)
endforeach

test('window-formats', find_program('env'),
  args: ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1400x900x24',
    executable('test-window-formats', 'test-window-formats.c', dependencies: [formats_support_dep, driver_dep])],
  protocol: 'tap', env: test_env, is_parallel: false, timeout: 240)
