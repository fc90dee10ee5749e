/* Describes Windows's FILE_…_INFORMATION and FILE_FS_…_INFORMATION structures. @kind is their class. One that
 * is cut short gives the fields that are whole. */
#pragma once

#include "import/formats/procmon/gb-pml-detail.h"

#define GB_PML_NETWORK_OPEN_INFORMATION 34

extern const GbPmlRights gb_pml_file_rights;
extern const GbPmlFlag gb_pml_create_options[];

void gb_pml_add_attributes (GString *detail, const char *name, guint32 attributes);
void gb_pml_add_file_information (GString *detail, guint8 kind, GbCursor bytes, guint pointer_size);
void gb_pml_add_volume_information (GString *detail, guint8 kind, GbCursor bytes);
/* They are numbered from 1 if @detail has a filter, and else from 0. */
void gb_pml_add_directory_entries (GString *detail, guint32 kind, GbCursor bytes);

/* Whether setting it deletes, renames or links a file. */
gboolean gb_pml_changes_existence (guint8 kind, GbCursor bytes);
