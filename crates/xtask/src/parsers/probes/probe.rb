# frozen_string_literal: true

# usage: probe.rb (psych | rewrite). Answers for the one-line documents on standard input.

require 'date'
require 'json'
require 'psych'

def describe(value)
  case value
  when nil then 'null'
  when true, false then "bool #{value}"
  when Integer then "int #{value}"
  when Float then "float #{value}"
  when Date, Time then 'timestamp'
  when String then 'str'
  else value.class.name.downcase
  end
end

answer = {
  'psych' => ->(loaded) { describe(loaded.fetch('k')) },
  'rewrite' => ->(loaded) { JSON.generate(Psych.dump(loaded).delete_prefix("---\n")) }
}.fetch(ARGV.fetch(0))

$stdin.set_encoding('UTF-8').each_line do |line|
  puts answer.call(Psych.safe_load(line, permitted_classes: [Date, Symbol, Time]))
rescue StandardError
  puts 'error'
end
