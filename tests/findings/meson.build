case_dep = declare_dependency(
  link_with: static_library('gb-case', 'gb-case.c', dependencies: support_dep),
  dependencies: support_dep,
)

foreach name : ['cpu-rules', 'wait-rules', 'wait-causes', 'resource-rules', 'findings', 'report']
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: case_dep),
    protocol: 'tap', env: test_env, depends: goldbar_cli, timeout: 120)
endforeach

test('window-issues', with_display,
  args: executable('test-window-issues', 'test-window-issues.c', dependencies: driver_dep),
  kwargs: window_test)
