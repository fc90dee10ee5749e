test('window-names', with_display,
  args: [true_stacks, files('with-private-bus'),
    executable('test-window-names', 'test-window-names.c', 'gb-screen-reader.c', dependencies: driver_dep)],
  kwargs: window_test)

test('window-keyboard', with_display,
  args: executable('test-window-keyboard', 'test-window-keyboard.c', dependencies: driver_dep),
  kwargs: window_test)
