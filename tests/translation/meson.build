german = files('gb-german.c')

test('translation', executable('test-translation', 'test-translation.c', german, dependencies: support_dep, c_args: root_defines),
  protocol: 'tap', env: test_env, depends: [goldbar_cli, translations[0]], timeout: 240)

test('window-german', with_display,
  args: executable('test-window-german', 'test-window-german.c', german, dependencies: driver_dep, c_args: root_defines),
  depends: translations[0], kwargs: window_test)
