/* Writes JSON or CSV, a value at a time. Rows that are written in the same way give either: in CSV a row is a
 * line, names are left out, and the arrays and objects around the rows write nothing. Each outermost JSON
 * value ends its line, so a series of rows is JSON Lines. Text from a trace stays text in both. */
#pragma once

#include <glib.h>

#include "model/base/gb-files.h"

typedef enum
{
  GB_DATA_JSON,
  GB_DATA_CSV
} GbDataFormat;

typedef struct
{
  GbDataFormat format;
  char separator;       /* of CSV; a comma unless it is changed */
  gboolean is_indented; /* JSON has a line for each value, rather than for each row */
  gboolean is_blank;    /* the values are written as empty, until something begins or ends */

  /*< private >*/
  GString *out;
  gboolean prints;
  GbNewFile *file;
  GError *error;
  GString *closers; /* the closing character of each open object, array or row */
  gboolean has_items;
  gboolean is_header;
} GbDataWriter;

/* Appends to @out, which stays the caller's. */
GbDataWriter *gb_data_writer_new (GbDataFormat format, GString *out);
/* Prints to standard output, the last of it when it is freed. ferror() tells of a failure. */
GbDataWriter *gb_data_writer_new_stdout (GbDataFormat format);
/* Writes a GbNewFile, which appears only with gb_data_writer_commit(). */
GbDataWriter *gb_data_writer_open (GbDataFormat format, const char *path, GError **error);
gboolean gb_data_writer_commit (GbDataWriter *writer, GError **error);
void gb_data_writer_free (GbDataWriter *writer);
/* For writing lines of another format to the same output. Call it for each line: it flushes a full buffer. */
GString *gb_data_writer_get_buffer (GbDataWriter *writer);

/* Everywhere below, @name is NULL in an array. */
void gb_data_begin_object (GbDataWriter *writer, const char *name);
void gb_data_begin_array (GbDataWriter *writer, const char *name);
/* In JSON, an object on a new line. */
void gb_data_begin_row (GbDataWriter *writer);
/* In JSON, an array on a new line. */
void gb_data_begin_array_row (GbDataWriter *writer);
/* For CSV only: a row in which each value is written as its name. */
void gb_data_begin_header (GbDataWriter *writer);
/* Ends what began last. */
void gb_data_end (GbDataWriter *writer);
/* A CSV row of texts, up to a NULL. It writes nothing in JSON. */
void gb_data_add_csv_row (GbDataWriter *writer, ...) G_GNUC_NULL_TERMINATED;

/* NULL is null, or an empty cell. In CSV, what a spreadsheet would run as a formula gets an apostrophe. */
void gb_data_add_text (GbDataWriter *writer, const char *name, const char *text);
/* The same if @is_text. Otherwise @text is a number that was formatted, and "" is null too. */
void gb_data_add_value (GbDataWriter *writer, const char *name, const char *text, gboolean is_text);
void gb_data_add_integer (GbDataWriter *writer, const char *name, gint64 integer);
/* @format is g_ascii_formatd()'s. What is not finite is null. */
void gb_data_add_real (GbDataWriter *writer, const char *name, const char *format, double real);
void gb_data_add_boolean (GbDataWriter *writer, const char *name, gboolean value);
/* An array of them. */
void gb_data_add_texts (GbDataWriter *writer, const char *name, const GPtrArray *texts);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbDataWriter, gb_data_writer_free)
