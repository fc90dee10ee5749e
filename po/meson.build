translations = i18n.gettext('goldbar', preset: 'glib', data_dirs: ['.'])
