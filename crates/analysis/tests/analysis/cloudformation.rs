use crate::common::{check, check_fix};

#[test]
fn only_a_changed_text_matters() {
    check(
        r#"
        Resources:
          Pool:
            Type: AWS::Cognito::UserPool
            Properties:
              MfaConfiguration: ON
                                ^^ warning lost-text: gets the text `true`
              UserPoolName: 12
              UserPoolTags: {a: true, b: 1.0, c: 13.10}
                                                 ^^^^^ warning lost-text: `13.1`
              SmsAuthenticationMessage: 2031-05-04
                                        ^^^^^^^^^^ hint ambiguous-timestamp
          Share:
            Type: AWS::ServiceCatalog::PortfolioShare
            Properties:
              AccountId: 011122233344
                         ^^^^^^^^^^^^ warning lost-text
              PortfolioId: 012345678901
                           ^^^^^^^^^^^^ warning lost-text: `1.2345678901E10`
              ShareTagOptions: yes
                               ^^^ hint ambiguous-boolean
          Table:
            Type: AWS::DynamoDB::Table
            Properties:
              KeySchema: [{AttributeName: id, KeyType: HASH}]
              AttributeDefinitions: [{AttributeType: N, AttributeName: id}]
                                                     ^ hint ambiguous-boolean
              ProvisionedThroughput: {ReadCapacityUnits: "5", WriteCapacityUnits: 5}
        "#,
    );
}

#[test]
fn the_field_reaches_into_conditions_in_either_form() {
    check(
        "
        Resources:
          Db:
            Type: AWS::RDS::DBInstance
            Properties:
              Engine: !If [Old, 13.10, !If [New, 16.10, !Ref 1.10]]
                                ^^^^^ warning lost-text
                                                 ^^^^^ warning lost-text
              DBName:
                Fn::If: [Old, 13.10, {Ref: Name}]
                              ^^^^^ warning lost-text
              Tags: !If [Old, [{Value: 1.50, Key: a}], []]
                                       ^^^^ warning lost-text
              Domain: !Join [., [a, !If [Old, 1.50, b]]]
                                              ^^^^ warning lost-text
              Timezone: !Sub [x, {A: 1.50}]
                                     ^^^^ warning lost-text
              Iops: !If [Old, 1.50, 2]
        ",
    );
}

#[test]
fn parameters_mappings_conditions_and_outputs() {
    check(
        "
        AWSTemplateFormatVersion: 2010-09-09
                                  ^^^^^^^^^^ hint ambiguous-timestamp
        Parameters:
          Engine: {Type: String, Default: 13.10}
                                          ^^^^^ warning lost-text
          Public: {Type: String, AllowedValues: [Yes, false]}
                                                 ^^^ warning lost-text
          Price: {Type: Number, Default: 0.50, MinValue: 0.10, NoEcho: yes}
                                                                       ^^^ hint ambiguous-boolean
        Mappings:
          Accounts:
            011122233344: {Engine: 5.70}
            ^^^^^^^^^^^^ warning key-changes
                                   ^^^^ warning lost-text
        Conditions:
          IsPublic: !Equals [!Ref Public, Yes]
                                          ^^^ warning lost-text
        Outputs:
          Engine: {Value: 13.10}
                          ^^^^^ warning lost-text
        ",
    );
}

#[test]
fn sam_and_custom_resources() {
    check(
        "
        Globals:
          Function: {Environment: {Variables: {DEBUG: off}}}
                                                      ^^^ warning lost-text
        Resources:
          Job:
            Type: AWS::Serverless::Function
            Properties: {Timeout: 30, Environment: {Variables: {RATE: 0.10}}}
                                                                      ^^^^ warning lost-text
          Seed:
            Type: Custom::Seed
            Properties: {Engine: 13.10, Count: 3}
                                 ^^^^^ warning lost-text
        ",
    );
}

#[test]
fn quoting_text_is_safe() {
    check_fix(
        "AWSTemplateFormatVersion: 2010-09-09\nOutputs: {A: {Value: 13.10}}",
        "AWSTemplateFormatVersion: 2010-09-09\nOutputs: {A: {Value: \"13.10\"}}",
    );
}

#[test]
fn aws_cli_drops_the_quotes_of_an_account_id_that_is_not_octal() {
    check(
        r#"
        # yamlens: rewritten-by=aws-cli
        AWSTemplateFormatVersion: 2010-09-09
                                  ^^^^^^^^^^ hint ambiguous-timestamp
        Description: 2031-05-04T09:10:11Z
                     ^^^^^^^^^^^^^^^^^^^^ error reader-mismatch
        Mappings:
          Accounts:
            live: {Id: "088899990000", Other: "011122233344", Third: "444455556666"}
                       ^^^^^^^^^^^^^^ error quotes-lost: aws-cli
        "#,
    );
}

#[test]
fn the_structure_of_resources() {
    check(
        "
        Resources:
          Inbox:
            Type: AWS::SQS::Queue
            DeletionPolicy: Retian
                            ^^^^^^ warning invalid-value
            Properties:
              QueueNmae: inbox
              ^^^^^^^^^ error unknown-field: did you mean `QueueName`?
              Teleport: true
              ^^^^^^^^ warning unknown-field
              DelaySeconds: soon
                            ^^^^ warning type-mismatch
              Tags: {Key: a, Value: b}
                    ^^^^^^^^^^^^^^^^^^ error type-mismatch
          Subnet:
            Type: AWS::EC2::Subnet
            Properties: {CidrBlock: 10.0.0.0/24}
                        ^^^^^^^^^^^^^^^^^^^^^^^^ error missing-field: `VpcId`
          Logs: {Type: AWS::S3::Buckett}
                       ^^^^^^^^^^^^^^^^ error unknown-kind: did you mean `AWS::S3::Bucket`?
          Newer: {Type: AWS::S3::BucketV2}
                        ^^^^^^^^^^^^^^^^^ hint unknown-kind
          Ours: {Type: Example::Shop::Till}
          Fn::ForEach::Topics:
            - Team
            - [Orders]
            - Topic${Team}:
                Type: AWS::SNS::Topic
                Properties: {TopicNme: !Ref Team}
                             ^^^^^^^^ error unknown-field
        ",
    );
}

#[test]
fn functions_macros_and_globals_stand_for_what_is_not_written() {
    check(
        r#"
        --- functions.yaml
        Transform: AWS::Serverless-2016-10-31
        Globals:
          Function: {DeadLetterQueue: {Type: SQS}}
        Resources:
          Job:
            Type: AWS::Serverless::Function
            Properties: {DeadLetterQueue: {TargetArn: !Ref Arn}}
          Api:
            Type: AWS::Serverless::Api
            Properties: {StageName: live, EndpointConfiguration: {Type: REGIONAL}}
          Handler:
            Type: AWS::Lambda::Function
            Properties:
              Role: {"Fn::GetAtt": [Role, Arn]}
              Code: ./source
              Runtime: python9.99
                       ^^^^^^^^^^ hint invalid-value
              Layers: !Split [",", !Ref Layers]
              Tags: [{Ref: "AWS::NoValue"}, {"Fn::If": [Live, {Key: a, Vlaue: b}, {Ref: "AWS::NoValue"}]}]
                                                                       ^^^^^ error unknown-field
          Subnet:
            Type: AWS::EC2::Subnet
            Properties:
              CidrBlock: 10.0.0.0/24
              Fn::Transform: {Name: "AWS::Include", Parameters: {Location: network.yaml}}
        --- macro.yaml
        Transform: [Count]
        Resources:
          Subnet: {Type: AWS::EC2::Subnet, Count: 3, Properties: {Tags: all}}
        "#,
    );
}

#[test]
fn an_entry_of_a_section_can_be_unknown_or_misplaced() {
    check(
        "
        Globals:
          Functoin: {Timeout: 3}
          ^^^^^^^^ warning unknown-field: did you mean `Function`?
        Resources:
          Inbox: {Type: AWS::SQS::Queue}
        Outbox: {Type: AWS::SQS::Queue}
        ^^^^^^ warning unknown-field
        ",
    );
}

#[test]
fn what_callers_may_pass_is_not_changed_by_a_safe_fix() {
    let template = |values: &str| {
        format!(
            "Parameters:\n  Public:\n    Type: String\n    AllowedValues: {values}\nResources:\n  Queue: {{Type: AWS::SQS::Queue}}"
        )
    };
    crate::common::check_fix(&template("[Yes, No]"), &template("[Yes, No]"));
    crate::common::check_unsafe_fix(&template("[Yes, No]"), &template(r#"["Yes", "No"]"#));
}

#[test]
fn the_default_of_a_list_of_numbers_is_text() {
    check(
        "
        AWSTemplateFormatVersion: '2010-09-09'
        Parameters:
          Ports: {Type: List<Number>, Default: '80, 443'}
          Port: {Type: Number, Default: '80, 443'}
                                        ^^^^^^^^^ warning type-mismatch
        Resources:
          Files: {Type: AWS::S3::Bucket}
        ",
    );
}

#[test]
fn org_formation_binds_a_resource_to_accounts() {
    check(
        "
        AWSTemplateFormatVersion: 2010-09-09-OC
        Resources:
          Orders:
            Type: AWS::SQS::Queue
            OrganizationBinding: {Account: '*'}
        ",
    );
}
