/* The command line of wpaexporter, and its batch file. */
#pragma once

#include "model/profile/gb-profile.h"

/* One profile on one trace. */
typedef struct
{
  char *trace;
  char *label; /* names its folder, if there are several traces */
  const GbProfile *profile;
  gboolean has_range;
  GbRange range;
} GbExportJob;

typedef struct
{
  GArray *jobs;
  GPtrArray *profiles;
  gboolean has_several_traces;
  gboolean wants_help;
  const char *folder;
  const char *prefix;
  char delimiter;
  const char *marks[2]; /* these may be NULL */
  const char *region;
} GbExportOptions;

/* @arguments, which start with the command's name, must outlive @options. It also sets the options that all
 * commands share. @options is zeroed, and must be cleared whatever the result. */
gboolean gb_export_options_parse (GbExportOptions *options, char **arguments, GError **error);
void gb_export_options_clear (GbExportOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbExportOptions, gb_export_options_clear)
