platform_sources = files('gb-platform.c', 'gb-recording.c', 'gb-shell.c', 'gb-system.c')
reader_system_sources = files('gb-reader-system.c')
download_sources = files('gb-curl.c', 'gb-download.c')
download_needs = dependency('libcurl', version: '>= 7.85', include_type: 'system').partial_dependency(compile_args: true)
program_resources = []
