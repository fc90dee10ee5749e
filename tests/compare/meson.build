compare_story_dep = declare_dependency(
  link_with: static_library('gb-compare-story', 'gb-compare-story.c', dependencies: symbol_support_dep),
  dependencies: symbol_support_dep,
)

foreach name : ['compare', 'compare-properties', 'diff']
  test(name, executable('test-' + name, 'test-' + name + '.c',
      dependencies: [compare_story_dep, formats_support_dep, resource_story_dep]),
    protocol: 'tap', env: test_env, depends: goldbar_cli, timeout: 120)
endforeach

test('window-compare', find_program('env'),
  args: ['ASAN_OPTIONS=fast_unwind_on_malloc=0:malloc_context_size=8',
    'xvfb-run', '--auto-servernum', '--server-args=-screen 0 1400x900x24',
    executable('test-window-compare', 'test-window-compare.c', dependencies: [compare_story_dep, driver_dep])],
  protocol: 'tap', env: test_env, is_parallel: false, timeout: 240)
