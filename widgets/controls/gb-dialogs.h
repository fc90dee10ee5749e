/* Each callback gets the widget that asked, and is not called if the user cancels or that widget is gone. */
#pragma once

#include "widgets/controls/gb-ui.h"

typedef void (*GbTextFunc) (gpointer widget, const char *text);

void gb_ask_name (gpointer widget, const char *heading, const char *suggestion, const char *verb,
                  GbTextFunc done);
/* @done gets @argument back. */
void gb_ask_to_confirm (gpointer widget, const char *heading, const char *body, const char *verb,
                        const char *argument, GbTextFunc done);

typedef struct
{
  const char *title;
  const char *kind;      /* "Traces" */
  const char *suffix;    /* "etl"; to open, it may be several, with spaces between them */
  const char *save_name; /* NULL to open */
} GbFileQuestion;

void gb_ask_for_file (gpointer widget, const GbFileQuestion *question, GbTextFunc done);

void gb_ask_for_folder (gpointer widget, const char *title, GbTextFunc done);

void gb_tell_error (gpointer widget, const char *heading, const char *message);
/* A toast. With @undo_action, it has an Undo button. */
void gb_tell (gpointer widget, const char *message, const char *undo_action);
