foreach name : ['regions', 'dialects', 'export']
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    protocol: 'tap', env: test_env, depends: goldbar_cli, timeout: 120)
endforeach
