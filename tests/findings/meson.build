case_dep = declare_dependency(
  link_with: static_library('gb-case', 'gb-case.c', dependencies: support_dep),
  dependencies: support_dep,
)

foreach name : ['cpu-rules', 'wait-rules', 'resource-rules', 'findings', 'report']
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: case_dep),
    protocol: 'tap', env: test_env, depends: goldbar_cli, timeout: 120)
endforeach

test('window-issues', find_program('env'),
  args: ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1400x900x24',
    executable('test-window-issues', 'test-window-issues.c', dependencies: driver_dep)],
  protocol: 'tap', env: test_env, is_parallel: false, timeout: 240)
