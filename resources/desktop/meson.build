po_dir = meson.project_source_root() / 'po'

desktop_files = []
foreach file : [
  ['org.goldbar.Goldbar.desktop', 'desktop', 'applications'],
  ['org.goldbar.Goldbar.metainfo.xml', 'xml', 'metainfo'],
  ['org.goldbar.Goldbar.xml', 'xml', 'mime/packages'],
]
  desktop_files += i18n.merge_file(input: file[0] + '.in', output: file[0], type: file[1], po_dir: po_dir,
    install: true, install_dir: get_option('datadir') / file[2])
endforeach

# With DESTDIR it does nothing: a package's triggers refresh these caches.
meson.add_install_script('refresh-caches', get_option('datadir'))
