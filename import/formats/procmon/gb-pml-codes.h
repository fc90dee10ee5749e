/* Process Monitor's names for statuses and for I/O control codes. */
#pragma once

#include <glib.h>

#include "model/tables/gb-stored-procmon.h"

typedef struct
{
  guint32 code;
  const char *name;
  GbProcmonCategory category;
} GbPmlCode;

/* "NAME NOT FOUND", or the number. */
char *gb_pml_name_result (guint32 status);
/* NULL if it has no name. */
const GbPmlCode *gb_pml_find_control (guint32 code);
