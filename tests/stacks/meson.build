foreach name : ['flame', 'fold', 'walk']
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    protocol: 'tap', env: test_env, depends: goldbar_cli, timeout: 120)
endforeach

test('window-stacks', find_program('env'),
  args: ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1400x900x24',
    executable('test-window-stacks', 'test-window-stacks.c', dependencies: driver_dep)],
  protocol: 'tap', env: test_env, is_parallel: false, timeout: 240)
