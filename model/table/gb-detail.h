/* A line of a description for people: of one row, of the machine, of a provider. */
#pragma once

#include <glib.h>

typedef enum
{
  GB_DETAIL_HEADING,
  GB_DETAIL_VALUE, /* the only kind with a label */
  GB_DETAIL_NOTE,
  GB_DETAIL_LINE,
  GB_DETAIL_CODE,
  GB_DETAIL_PICTURE, /* the text is its path */
  GB_DETAIL_PARAGRAPH,
} GbDetailKind;

typedef struct
{
  GbDetailKind kind;
  guint depth;
  char *label;
  char *text;
} GbDetail;

GArray *gb_details_new (void);
void gb_details_add (GArray *details, GbDetailKind kind, const char *text);
/* Takes @text, and adds nothing if that is NULL. */
void gb_details_take_value (GArray *details, guint depth, const char *label, char *text);
