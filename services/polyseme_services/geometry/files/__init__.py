"""Reading a user's points, with their labels, from arrays, tables, meshes and scans."""
