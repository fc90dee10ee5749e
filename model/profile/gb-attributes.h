/* Maps XML attributes to the members of a struct, so that one list serves reading, writing, copying and
 * comparing. */
#pragma once

#include "model/base/gb-element.h"

typedef enum
{
  GB_ATTRIBUTE_TEXT,    /* char *, NULL if it is absent or empty */
  GB_ATTRIBUTE_INTEGER, /* gint32 */
  GB_ATTRIBUTE_BOOLEAN,
  GB_ATTRIBUTE_CHOICE,     /* an enum; a spelling that is not listed reads as 0 */
  GB_ATTRIBUTE_OWN_CHOICE, /* further values of the enum before it, which WPA would refuse in its own
                              attribute */
} GbAttributeKind;

/* A list ends with a NULL name. */
typedef struct
{
  const char *name;
  GbAttributeKind kind;
  gsize offset;
  const char *const *choices; /* "" for the value that is written by leaving the attribute out */
  gint32 when_absent;
} GbAttribute;

/* @element may be NULL, which gives the defaults. */
gboolean gb_attributes_read (const GbAttribute *attributes, const GbElement *element, gpointer record,
                             GError **error);
/* Leaves alone each attribute that already reads as the member's value. */
void gb_attributes_write (const GbAttribute *attributes, GbElement *element, gconstpointer record);

/* After a struct assignment: gives @record texts of its own. */
void gb_attributes_duplicate (const GbAttribute *attributes, gpointer record);
void gb_attributes_clear (const GbAttribute *attributes, gpointer record);
gboolean gb_attributes_equal (const GbAttribute *attributes, gconstpointer a, gconstpointer b);
