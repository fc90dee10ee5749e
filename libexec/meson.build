is_linux = host_machine.system() == 'linux'
# Debian's libevtx-dev does not bring along this header, which its own includes.
evtx = dependency('libevtx', include_type: 'system',
  required: get_option('evtx').require(is_linux or is_windows)
    .require(is_windows or cc.has_header('libbfio.h'), error_message: 'libevtx needs the headers of libbfio'))

# Each optional library is linked only to a small program of its own, which the import runs.
readers = []
reader_programs = []
foreach name, reader : {
  'ctf': [dependency('babeltrace2', version: '>= 2.0', required: get_option('babeltrace').require(is_linux), include_type: 'system'),
          ['gb-ctf-fields.c', 'gb-read-ctf.c']],
  'evtx': [evtx, ['gb-read-evtx.c']],
}
  summary({'ctf': 'LTTng traces (libbabeltrace2)', 'evtx': 'Event logs (libevtx)'}[name], reader[0].found(), section: 'Features', bool_yn: true)
  if reader[0].found()
    readers += name
    reader_programs += executable('goldbar-read-' + name, 'gb-output.c', reader[1], reader_system_sources, program_resources,
      c_args: '-DGB_IS_SANITIZED=@0@'.format(get_option('b_sanitize') == 'none' ? 0 : 1),
      dependencies: [reader[0], dependency('glib-2.0', include_type: 'system'), dependency('zlib', include_type: 'system')],
      # Or the window would open a console for it.
      win_subsystem: 'windows',
      include_directories: root_include, install: true, install_dir: get_option('libexecdir'))
  endif
endforeach
