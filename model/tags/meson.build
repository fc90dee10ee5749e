tags_sources = [
  files('gb-stack-tags.c', 'gb-tagger.c'),
  gnome.compile_resources('gb-tag-resources', '../../resources/tags.gresource.xml',
    source_dir: '../../resources', c_name: 'gb_tag'),
]
