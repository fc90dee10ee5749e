xvfb = ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1400x900x24']

test('window-names', find_program('env'),
  args: [xvfb, files('with-private-bus'),
    executable('test-window-names', 'test-window-names.c', 'gb-screen-reader.c', dependencies: driver_dep)],
  protocol: 'tap', env: test_env, is_parallel: false, timeout: 480)

test('window-keyboard', find_program('env'),
  args: [xvfb, executable('test-window-keyboard', 'test-window-keyboard.c', dependencies: driver_dep)],
  protocol: 'tap', env: test_env, is_parallel: false, timeout: 480)
