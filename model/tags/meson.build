tags_sources = [
  files('gb-stack-tags.c', 'gb-tagger.c'),
  gnome.compile_resources('gb-tag-resources', '../../resources/tags.gresource.xml',
    source_dir: '../../resources', c_name: 'gb_tag'),
]
tags_sources += files(
  '../compare/gb-compare-columns.c',
  '../compare/gb-compare-flame.c',
  '../compare/gb-compare-names.c',
  '../compare/gb-compare-pair.c',
  '../compare/gb-compare-setup.c',
  '../compare/gb-compare-symbols.c',
  '../compare/gb-compare-text.c',
  '../compare/gb-compare-view.c',
  '../compare/gb-comparer.c',
  '../compare/gb-comparison.c',
)
