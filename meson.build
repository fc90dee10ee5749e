project('goldbar', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')
is_windows = host_machine.system() == 'windows'

add_project_arguments(
  cc.get_supported_arguments([
    '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-Wshadow', '-Wformat=2', '-Wundef', '-Wvla',
    '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wold-style-definition', '-Wwrite-strings', '-Wpointer-arith',
    '-Wfloat-conversion', '-Wimplicit-fallthrough', '-Wduplicated-cond', '-Wlogical-op',
    # Without it GCC's -O2 makes no vector code of a loop whose length is not known.
    '-ftree-vectorize',
  ]),
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DG_LOG_DOMAIN="Goldbar"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  language: 'c',
)

# Stopping at the first report makes the checked code a quarter smaller, and gives the fuzzer fewer branches to count.
if get_option('b_sanitize').contains('undefined')
  add_project_arguments('-fno-sanitize-recover=undefined', language: 'c')
endif

config = configuration_data()
config.set_quoted('GB_VERSION', meson.project_version())
config.set_quoted('GB_APP_ID', 'org.goldbar.Goldbar')
config.set_quoted('GB_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('GB_LIBEXEC_DIR', get_option('prefix') / get_option('libexecdir'))
config.set_quoted('GETTEXT_PACKAGE', 'goldbar')
config.set_quoted('GB_CURL_LIBRARY', host_machine.system() == 'darwin' ? 'libcurl.4.dylib' : 'libcurl.so.4')
capstone = dependency('capstone', version: '>= 4', include_type: 'system').partial_dependency(compile_args: true)
config.set_quoted('GB_CAPSTONE_LIBRARY',
  is_windows ? 'libcapstone.dll' : 'libcapstone.so.' + dependency('capstone').version().split('.')[0])
configure_file(output: 'config.h', configuration: config)

root_include = include_directories('.')
libm = cc.find_library('m', required: false)
gio = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
sqlite = dependency('sqlite3', version: '>= 3.40', include_type: 'system')
libxml = dependency('libxml-2.0', include_type: 'system')
xxhash = dependency('libxxhash', version: '>= 0.8', include_type: 'system')
json_c = dependency('json-c', include_type: 'system')
pangocairo = dependency('pangocairo', include_type: 'system')
cairo_svg = dependency('cairo-svg', include_type: 'system')
# Each target and test that uses a disabler drops out of the build.
gtk = get_option('gui') ? dependency('gtk4', version: '>= 4.8', include_type: 'system') : disabler()
adwaita = get_option('gui') ? dependency('libadwaita-1', version: '>= 1.2', include_type: 'system') : disabler()

source_view = get_option('gui') ? dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system') : disabler()

subdir('platform' / (is_windows ? 'windows' : 'posix'))
subdir('resources')
subdir('model')
subdir('import')
subdir('libexec')
subdir('widgets')
subdir('app')
subdir('po')
subdir('packaging')
if get_option('tests')
  subdir(is_windows ? 'tests/windows' : 'tests')
endif
