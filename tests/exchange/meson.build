foreach name : ['regions', 'dialects', 'export', 'rules']
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    protocol: 'tap', env: test_env, depends: goldbar_cli, timeout: 120)
endforeach

test('window-rules', with_display, args: executable('test-window-rules', 'test-window-rules.c', dependencies: driver_dep), kwargs: window_test)
