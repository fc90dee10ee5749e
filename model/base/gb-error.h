#pragma once

#include <glib.h>

#define GB_ERROR (gb_error_quark ())

typedef enum
{
  GB_ERROR_NOT_A_TRACE,
  GB_ERROR_STORE,         /* the store could not be written */
  GB_ERROR_STORE_DAMAGED, /* rebuilding the store cures it */
  GB_ERROR_USAGE,         /* a name or value that the user gave is wrong */
  GB_ERROR_QUERY,
  GB_ERROR_PROFILE,
  GB_ERROR_DEFINITION,  /* of a table */
  GB_ERROR_APART,       /* files that are to share a timeline do not overlap, and the user may insist */
  GB_ERROR_ZONES_APART, /* the same, and a log's zone was assumed */
  GB_ERROR_YEARS_APART, /* too far to insist */
} GbError;

GQuark gb_error_quark (void);

static inline gboolean
gb_error_is_apart (const GError *error)
{
  return error->domain == GB_ERROR && error->code >= GB_ERROR_APART && error->code <= GB_ERROR_YEARS_APART;
}
