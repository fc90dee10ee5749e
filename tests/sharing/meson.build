test('package', executable('test-package', 'test-package.c', dependencies: support_dep),
  protocol: 'tap', env: test_env, depends: goldbar_cli, timeout: 120)

test('window-sharing', with_display,
  args: executable('test-window-sharing', 'test-window-sharing.c', dependencies: driver_dep),
  kwargs: window_test)
