platform_sources = files(
  'gb-file.c',
  'gb-folders.c',
  'gb-libc.c',
  'gb-memory.c',
  'gb-paths.c',
  'gb-process.c',
  'gb-recording.c',
  'gb-shell.c',
  'gb-style.c',
  'gb-win32.c',
)
reader_system_sources = files('gb-reader-system.c', 'gb-win32.c')
download_sources = files('gb-download.c')
download_needs = cc.find_library('winhttp')

add_project_arguments(
  '-isystem' + meson.current_source_dir() / 'include',
  '-D_WIN32_WINNT=0x0a00',
  '-DWIN32_LEAN_AND_MEAN',
  language: 'c',
)
# As on Linux; the default is 2 MB.
add_project_link_arguments('-Wl,--stack,8388608', language: 'c')
# GCC does not align the stack for 32-byte vectors here (its bug 54412).
if get_option('avx2')
  add_project_arguments('-DGB_REQUIRES_AVX2', '-Wa,-muse-unaligned-vector-move', language: 'c')
endif

converter = find_program('rsvg-convert', required: get_option('gui'), native: true)
icon = []
if converter.found()
  icon = custom_target(input: '../../resources/icons/scalable/apps/org.goldbar.Goldbar.svg', output: 'goldbar.ico',
    command: [find_program('make-icon.py'), converter, '@INPUT@', '@OUTPUT@'])
endif
script = configure_file(input: 'goldbar.rc.in', output: 'goldbar.rc', configuration: {
  'MANIFEST': meson.current_source_dir() / 'goldbar.manifest',
  'ICON': converter.found() ? '1 ICON "@0@"'.format(icon.full_path()) : '',
  'NUMBERS': meson.project_version().replace('.', ','),
  'VERSION': meson.project_version(),
})
program_resources = import('windows').compile_resources(script, depends: icon, depend_files: 'goldbar.manifest')
