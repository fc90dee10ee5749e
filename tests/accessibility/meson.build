# With AT-SPI, GLib leaks its first table of quarks, and the true stacks that its suppression needs would take minutes.
test('window-names', with_display,
  args: ['LSAN_OPTIONS=detect_leaks=0', files('with-private-bus'),
    executable('test-window-names', 'test-window-names.c', 'gb-screen-reader.c', dependencies: driver_dep)],
  kwargs: window_test)

test('window-keyboard', with_display,
  args: executable('test-window-keyboard', 'test-window-keyboard.c', dependencies: driver_dep),
  kwargs: window_test)
