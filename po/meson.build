i18n.gettext('goldbar', preset: 'glib')
