root_defines = [
  '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  '-DBUILD_ROOT="@0@"'.format(meson.project_build_root()),
]

test('packaging', executable('test-packaging', 'test-packaging.c', dependencies: support_dep,
    c_args: root_defines),
  protocol: 'tap', env: test_env, timeout: 120,
  depends: [programs, help_files, translations[0], get_variable('desktop_files', [])])
