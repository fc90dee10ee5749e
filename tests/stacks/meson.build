foreach name : ['flame', 'functions', 'stack-export', 'tracks', 'walk']
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    protocol: 'tap', env: test_env, depends: goldbar_cli, timeout: 120)
endforeach

test('window-stacks', with_display,
  args: executable('test-window-stacks', 'test-window-stacks.c', dependencies: driver_dep),
  kwargs: window_test)
