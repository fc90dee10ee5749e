profile_resources = gnome.compile_resources('gb-profile-resources', 'profiles.gresource.xml', c_name: 'gb_profile')
ui_resources = gnome.compile_resources('gb-ui-resources', 'ui.gresource.xml', c_name: 'gb_ui')
