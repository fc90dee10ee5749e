# The man pages and the completion are made from what the built programs say, so a cross build has none.
help_files = []
if meson.can_run_host_binaries()
  from_help = find_program('from-help.py')
  completions_dir = get_option('datadir') / 'bash-completion' / 'completions'

  foreach program : programs
    help_files += custom_target(input: program.name() + '.1.in', output: program.name() + '.1',
      command: [from_help, '@INPUT@', '@OUTPUT@', program],
      install: true, install_dir: get_option('mandir') / 'man1')
  endforeach

  help_files += custom_target(input: 'completion.bash.in', output: 'goldbar-cli',
    command: [from_help, '@INPUT@', '@OUTPUT@', programs],
    install: true, install_dir: completions_dir)
  if get_option('gui')
    install_symlink('goldbar', pointing_to: 'goldbar-cli', install_dir: completions_dir)
  endif
endif

doc_dir = get_option('datadir') / 'doc' / 'goldbar'
install_data('../README.md', '../CHANGELOG.md', '../LICENSE', install_dir: doc_dir)
install_subdir('../docs', install_dir: doc_dir)
