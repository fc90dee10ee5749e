profile_resources = gnome.compile_resources('gb-profile-resources', 'profiles.gresource.xml', c_name: 'gb_profile')
ui_resources = gnome.compile_resources('gb-ui-resources', 'ui.gresource.xml', c_name: 'gb_ui')

install_data('recording/goldbar.wprp', install_dir: get_option('datadir') / 'goldbar')

if get_option('gui')
  subdir('desktop')
  install_data('icons/scalable/apps/org.goldbar.Goldbar.svg',
    install_dir: get_option('datadir') / 'icons' / 'hicolor' / 'scalable' / 'apps')
endif

tag_resources = gnome.compile_resources('gb-tag-resources', 'tags.gresource.xml', c_name: 'gb_tag')
