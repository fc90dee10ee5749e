symbol_support_dep = declare_dependency(
  link_with: static_library('gb-symbol-support', 'gb-symbol-fixture.c', dependencies: support_dep),
  dependencies: support_dep,
)

foreach name : ['breakpad']
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: symbol_support_dep),
    protocol: 'tap', env: test_env, timeout: 120)
endforeach
