line-length:
  line_length: 120
  code_blocks: false
  tables: false
# A slash command is named by its front matter.
first-line-heading:
  front_matter_title: '^name:'
no-inline-html:
  allowed_elements: [details, summary]
